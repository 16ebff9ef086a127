/** What a project with no servers offers first: the examples in one click, or a server of its own. */
export function FirstRun() {
  return null;
}
