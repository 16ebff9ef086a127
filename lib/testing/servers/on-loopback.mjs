// Preloaded into a server that would listen on every interface: binds it to loopback, and prints the port it got.
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  this.once('listening', () => console.log(`port ${this.address().port}`));
  return listen.call(this, Number(port), '127.0.0.1', ...rest.filter((each) => typeof each === 'function'));
};
