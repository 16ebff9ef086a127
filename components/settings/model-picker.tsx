/** Chooses a model by its reference. Undefined stands for the default one. */
export function ModelPicker(_props: { value: string | undefined; onChange(model: string): void }) {
  return null;
}
