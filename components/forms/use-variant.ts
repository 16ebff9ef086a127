import { useRef, useState } from 'react';
import type { Shape } from './shape';
import type { Value } from './values';
import { contradicts, convertedTo, likeliestVariant, shapeFor } from './variants';

/**
 * Which variant of a union is shown. The value decides, unless it could be of several and the person has chosen.
 * What was entered under another variant comes back with it.
 */
export function useVariant(declared: Shape, value: Value, write: (value: Value) => void) {
  const [picked, setPicked] = useState<{ variant: Shape; value: Value }>();
  const entered = useRef<Map<Shape, Value>>(undefined);

  const stands =
    picked &&
    declared.kind === 'variants' &&
    declared.variants.includes(picked.variant) &&
    (picked.value === value || (typeof value === 'object' && value !== null && !contradicts(picked.variant, value)));
  const outer = stands ? declared : shapeFor(declared, value);
  const variants = outer.kind === 'variants' ? outer.variants : [];
  const shape = stands ? picked.variant : (outer.kind === 'variants' && likeliestVariant(outer, value)) || outer;

  function change(next: Value, variant = shape) {
    if (variants.length > 0) setPicked({ variant, value: next });
    write(next);
  }

  function pick(variant: Shape) {
    entered.current ??= new Map();
    entered.current.set(shape, value);
    const staysOut = value === undefined && variant.kind !== 'object' && variant.kind !== 'list';
    change(staysOut ? undefined : (entered.current.get(variant) ?? convertedTo(variant, value)), variant);
  }

  return { shape, variants, pick, change: (next: Value) => change(next) };
}
