export const oauthActions = {};
