export const chats = '';
