/** Whichever of the server dialogs the address asks for. */
export function ServerDialogs() {
  return null;
}
