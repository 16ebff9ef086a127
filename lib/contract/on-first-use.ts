/** Puts off making something costly, such as a module or the first `Intl` object, and then keeps it. */
export function onFirstUse<Made>(make: () => Made): () => Made {
  let made: Made | undefined;
  return () => (made ??= make());
}
