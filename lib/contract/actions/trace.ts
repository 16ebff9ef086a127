export const traceActions = {};
