export const chatActions = {};
