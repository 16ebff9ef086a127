export const payloadsActions = {};
