export function ExplorerView() {
  return null;
}
