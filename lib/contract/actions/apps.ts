export const appsActions = {};
