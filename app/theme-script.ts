/** Runs before the first paint, so that a chosen theme never flashes the other one. */
export const themeScript = `document.documentElement.dataset.theme=JSON.parse(localStorage.getItem('plugboard.theme'))`;
