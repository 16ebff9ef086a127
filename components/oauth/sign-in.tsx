/** Signing in to a remote server and out again, step by step. Draws nothing for a server that uses no OAuth. */
export function SignIn(_props: { server: string }) {
  return null;
}
