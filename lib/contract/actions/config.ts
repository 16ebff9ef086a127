export const configActions = {};
