/** What a server is asking during this call: elicitation and sampling. Draws nothing when it asks nothing. */
export function ServerQuestions(_props: { callId: string }) {
  return null;
}
