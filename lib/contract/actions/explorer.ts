export const explorerActions = {};
