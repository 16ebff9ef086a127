export function ServerList() {
  return null;
}
