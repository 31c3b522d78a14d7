// The coach's requests.

export const routes = {};
