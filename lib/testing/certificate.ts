import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const sequence = (...parts) => der(0x30, ...parts);
const oid = (hex) => der(0x06, Buffer.from(hex, 'hex'));

/** A fresh self-signed certificate for 127.0.0.1, so that no private key is committed and no openssl is needed. */
export function selfSignedCertificate() {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const ecdsaWithSha256 = sequence(oid('2a8648ce3d040302'));
  const commonName = sequence(der(0x31, sequence(oid('550403'), der(0x0c, 'Plugboard test'))));
  const validity = sequence(der(0x17, '200101000000Z'), der(0x17, '491231000000Z'));
  const alternativeName = sequence(oid('551d11'), der(0x04, sequence(der(0x87, [127, 0, 0, 1]))));
  const [version, serial] = [der(0xa0, der(0x02, [2])), der(0x02, [1])];
  const subjectKey = publicKey.export({ type: 'spki', format: 'der' });
  const extensions = der(0xa3, sequence(alternativeName));
  const signed = sequence(version, serial, ecdsaWithSha256, commonName, validity, commonName, subjectKey, extensions);
  const certificate = sequence(signed, ecdsaWithSha256, der(0x03, [0], sign('sha256', signed, privateKey)));
  return {
    cert: new X509Certificate(certificate).toString(),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
  };
}
