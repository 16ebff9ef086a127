export const serversActions = {};
