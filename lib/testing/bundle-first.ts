// Tests run the real command, child scripts and examples, which exist only bundled.
export { bundle as setup } from '../../scripts/bundle.mjs';
