/** What a config that was merely found would start. Draws nothing when every server is trusted. */
export function TrustPrompt() {
  return null;
}
