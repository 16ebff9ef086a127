import { brokenLimits, describeLimit, familyOf, LIMITS } from './limits';
import { isWrittenAlike, keywordsOf, readSchema, type SchemaNode } from './schema-graph';
import {
  baseType,
  fieldOf,
  isScalar,
  itemOf,
  LINKS,
  namesIn,
  requiredBy,
  rulesOf,
  type Shape,
  type Shapes,
  typesOf,
} from './shapes';

/** One reason why a value of the inner schema may not fit the outer one. */
export interface Gap {
  /**
   * - `field`: the inner one declares a field that the outer one does not.
   * - `extra`: only the outer one refuses fields that it does not declare.
   * - `required`: only the outer one requires the field.
   * - `type`, `value`, `variant`: the outer one lacks a type, a listed value, or a branch of a union.
   * - `limit`: the outer one has a tighter bound, or another pattern or format.
   * - `unjudged`: the outer one has a keyword whose effect is not worked out, and the inner one has not the same.
   */
  rule: 'field' | 'extra' | 'required' | 'type' | 'value' | 'variant' | 'limit' | 'unjudged';
  path: string;
  keyword?: string;
  /** What each side has there, in a schema's own words. */
  inner?: string;
  outer?: string;
}

/** Two shapes of one type. The inner fits the outer if there are no gaps, and one choice of each need fits. */
interface Match {
  inner: Shape;
  outer: Shape;
  /** Their paths start here. */
  gaps: Gap[];
  needs: { step: string; choices: Match[] }[];
  /** 0 if it fits, 1 if it only has more fields, and 2 otherwise. */
  misfit: number;
}

const UNDERSTOOD = new Set([...Object.values(LIMITS).flat(), 'required']);
const UNDERSTOOD_CHILDREN = new Set([
  ...LINKS,
  ...['properties', 'additionalProperties', 'propertyNames', 'items', 'prefixItems'],
]);
/** Keywords whose meaning depends on others. */
const READ_TOGETHER = [
  ['if', 'then', 'else'],
  ['contains', 'minContains', 'maxContains'],
];
const DEPENDS_ON_ALL = ['patternProperties', 'unevaluatedProperties', 'unevaluatedItems'];
const A_STRING = readSchema({ type: 'string' });

export function pathTo(path: string, step: string): string {
  return !path || !step || step.startsWith('[') ? path + step : `${path}.${step}`;
}

const has = ({ parts }: Shape, keyword: string) => parts.some(({ children }) => children.has(keyword));
const typeNames = (shapes: Shape[]) => [...new Set(shapes.map(({ type }) => type))];

function describeTypes(shapes: Shape[]): string {
  const names = typeNames(shapes);
  return new Set(names.map(baseType)).size === 6 ? 'any' : names.sort().reverse().join(' | ') || 'never';
}

/**
 * Decides whether every value of one schema fits another, and errs only by saying no. It assumes one thing: where an
 * object lists its fields and is silent about others, nobody was using a name that the other schema goes on to declare.
 * Without that, no optional parameter could ever be added.
 *
 * Each pair of shapes is looked at once, so recursion ends, and a definition that is used twice is reported once.
 */
class Containment {
  readonly #shapes: Shapes;
  readonly #matches = new Map<string, Match>();
  readonly #tags = new Map<string, Map<string, Shape[]>>();

  constructor(shapes: Shapes) {
    this.#shapes = shapes;
  }

  gaps(inner: SchemaNode[], outer: SchemaNode[]): Gap[] {
    const root: Pick<Match, 'gaps' | 'needs'> = { gaps: [], needs: [] };
    this.#require(root, '', inner, outer);
    // The map grows as it is read.
    for (const match of this.#matches.values()) this.#examine(match);
    this.#spreadMisfits();

    const gaps: Gap[] = [];
    const reached = new Map([[root, '']]);
    for (const [match, path] of reached) {
      for (const gap of match.gaps) gaps.push({ ...gap, path: pathTo(path, gap.path) });
      const fitting = match.needs.flatMap(({ step, choices }) =>
        choices.flatMap(({ outer, misfit }) => (misfit === 0 && isScalar(outer) ? `${step}/${outer.key}` : [])),
      );
      const answered = new Set(fitting);
      for (const { step, choices } of match.needs) {
        const nearest = choices.reduce((best, each) => (distance(each) < distance(best) ? each : best));
        if (nearest.misfit === 0) continue;
        // The nearest branch already has its counterpart, so this one has not taken its place.
        if (answered.has(`${step}/${nearest.outer.key}`) && nearest.gaps.every(({ rule }) => rule === 'limit'))
          gaps.push({ rule: 'variant', path: pathTo(path, step), inner: describeBranch(nearest) });
        else if (!reached.has(nearest)) reached.set(nearest, pathTo(path, step));
      }
    }
    return gaps;
  }

  /** Every match is taken to fit until something that it needs is known not to. */
  #spreadMisfits(): void {
    const innermostFirst = [...this.#matches.values()].reverse();
    for (let changed = true; changed; ) {
      changed = false;
      for (const match of innermostFirst) {
        this.#shapes.spend();
        const misfit = match.needs.reduce((worst, need) => Math.max(worst, leastMisfit(need)), match.misfit);
        changed ||= misfit !== match.misfit;
        match.misfit = misfit;
      }
    }
  }

  /** Notes that whatever fits all of `inner` must fit all of `outer`. */
  #require({ gaps, needs }: Pick<Match, 'gaps' | 'needs'>, step: string, inner: SchemaNode[], outer: SchemaNode[]) {
    if (outer.length === 0) return;
    const [ours, theirs] = [this.#shapes.of(inner), this.#shapes.of(outer)];
    const need = (shape: Shape, others: Shape[]) =>
      needs.push({ step, choices: others.map((other) => this.#match(shape, other)) });
    let lacksType = false;
    for (const shape of ours) {
      this.#shapes.spend(theirs.length);
      const alike = theirs.filter(({ type }) => baseType(type) === baseType(shape.type));
      if (alike.length > 0 && shape.values && isScalar(shape)) {
        for (const [text, value] of shape.values) {
          const holders = alike.filter((other) => this.#shapes.accepts(other, value, text));
          if (holders.length > 0) need(shape, holders);
          else gaps.push({ rule: 'value', path: step, inner: text });
        }
        continue;
      }
      const wide = alike.filter(({ type }) => type === shape.type || type === 'number');
      const isUnion = wide.length > 1 || ours.some((other) => other !== shape && other.type === shape.type);
      const clashes = wide.map((other) => (isUnion ? this.#clashingTag(shape, other) : undefined));
      const sameTag = wide.filter((_, index) => clashes[index] === undefined);
      if (wide.length === 0) lacksType = true;
      else if (sameTag.length === 0) gaps.push({ rule: 'variant', path: step, inner: clashes[0] });
      else need(shape, sameTag);
    }
    if (lacksType) gaps.push({ rule: 'type', path: step, inner: describeTypes(ours), outer: describeTypes(theirs) });
  }

  /** The field, with its value, that makes two objects different branches of a union. */
  #clashingTag(inner: Shape, outer: Shape): string | undefined {
    for (const [name, ours] of this.#tagsOf(inner)) {
      const theirs = this.#tagsOf(outer).get(name);
      if (theirs && this.#shapes.areDisjoint(ours, theirs))
        return `${name}: ${[...(ours[0]?.values?.keys() ?? [])].join()}`;
    }
    return undefined;
  }

  /** An object's fields that have just one possible value. */
  #tagsOf(shape: Shape): Map<string, Shape[]> {
    const tags =
      this.#tags.get(shape.key) ??
      new Map(
        [...(shape.type === 'object' ? namesIn(shape) : [])]
          .map((name) => [name, this.#shapes.of(fieldOf(shape, name))] as const)
          .filter(([, shapes]) => shapes.length === 1 && shapes[0]?.values?.size === 1),
      );
    this.#tags.set(shape.key, tags);
    return tags;
  }

  #match(inner: Shape, outer: Shape): Match {
    const key = `${inner.key}/${outer.key}`;
    const match = this.#matches.get(key) ?? { inner, outer, gaps: [], needs: [], misfit: 0 };
    this.#matches.set(key, match);
    return match;
  }

  #examine(match: Match): void {
    const { inner, outer, gaps } = match;
    this.#shapes.spend(10);
    for (const keyword of this.#unjudged(inner, outer)) gaps.push({ rule: 'unjudged', path: '', keyword });
    // Listed scalars have been tried one by one.
    if (!(inner.values && isScalar(inner))) {
      const { values } = outer;
      const isListed = !values || (inner.values && [...inner.values.keys()].every((text) => values.has(text)));
      for (const keyword of [...brokenLimits(inner, outer), ...(isListed ? [] : ['enum'])]) {
        const sides = { inner: describeLimit(inner, keyword), outer: describeLimit(outer, keyword) };
        gaps.push({ rule: 'limit', path: '', keyword: familyOf(keyword)[0], ...sides });
      }
    }
    if (inner.type === 'object') this.#examineFields(match);
    if (inner.type === 'array') this.#examineItems(match);
    const hasOnlyMoreFields = gaps.every(({ rule }) => rule === 'field' || rule === 'extra');
    match.misfit = gaps.length === 0 ? 0 : hasOnlyMoreFields ? 1 : 2;
  }

  #unjudged(inner: Shape, outer: Shape): string[] {
    return outer.parts.flatMap((part) =>
      keywordsOf(part).filter((keyword) => {
        if (this.#understands(part, keyword)) return false;
        const together = READ_TOGETHER.find((group) => group.includes(keyword)) ?? [keyword];
        const compared = DEPENDS_ON_ALL.includes(keyword) ? undefined : together;
        return !inner.parts.some((own) => isWrittenAlike(own, part, this.#shapes.spend, compared));
      }),
    );
  }

  #understands(part: SchemaNode, keyword: string): boolean {
    if (part.children.has(keyword))
      return keyword === 'oneOf' ? this.#shapes.isExclusive(part) : UNDERSTOOD_CHILDREN.has(keyword);
    if (keyword === 'type') return typesOf(part) !== undefined;
    return keyword === 'enum' ? Array.isArray(part.rules.enum) : UNDERSTOOD.has(keyword);
  }

  #examineFields(match: Match): void {
    const { inner, outer, gaps } = match;
    const isClosed = (shape: Shape) => this.#shapes.of(fieldOf(shape)).length === 0;
    const [ours, theirs, required] = [namesIn(inner), namesIn(outer), requiredBy(inner)];
    this.#shapes.spend(ours.size + theirs.size);
    for (const name of requiredBy(outer)) if (!required.has(name)) gaps.push({ rule: 'required', path: name });

    const takesAnyName =
      !has(inner, 'properties') || has(inner, 'additionalProperties') || has(inner, 'patternProperties');
    for (const name of new Set([...ours, ...required, ...(takesAnyName ? theirs : [])])) {
      const isGone = ours.has(name) && !theirs.has(name) && (has(outer, 'properties') || isClosed(outer));
      if (isGone) gaps.push({ rule: 'field', path: name });
      if (!(isGone && isClosed(outer))) this.#require(match, name, fieldOf(inner, name), fieldOf(outer, name));
    }
    if (isClosed(outer) && !isClosed(inner)) gaps.push({ rule: 'extra', path: '' });
    else this.#require(match, '*', fieldOf(inner), fieldOf(outer));

    const names = ({ parts }: Shape) => parts.flatMap(({ children }) => children.get('propertyNames')?.get('') ?? []);
    this.#require(match, '<name>', [A_STRING, ...names(inner)], names(outer));
  }

  #examineItems(match: Match): void {
    const { inner, outer } = match;
    const fixed = Math.max(
      0,
      ...[...inner.parts, ...outer.parts].map(({ children }) => children.get('prefixItems')?.size ?? 0),
    );
    const longest = Math.min(...rulesOf(inner, 'maxItems').filter((most) => typeof most === 'number'));
    for (let index = 0; index <= fixed && index < longest; index++) {
      this.#require(match, index < fixed ? `[${index}]` : '[]', itemOf(inner, index), itemOf(outer, index));
      // No item comes after one that nothing fits.
      if (this.#shapes.of(itemOf(inner, index)).length === 0) return;
    }
  }
}

/** As in `string (format "date")`. The shortest limit comes first, since a pattern may be cut. */
function describeBranch({ inner, gaps }: Match): string {
  const limits = gaps.flatMap((gap) => gap.inner || []).sort((a, b) => a.length - b.length);
  return limits.length > 0 ? `${inner.type} (${limits.join(', ')})` : inner.type;
}

function leastMisfit({ choices }: Match['needs'][number]): number {
  return choices.reduce((least, { misfit }) => Math.min(least, misfit), 2);
}

/** Orders the branches of a union by how well they fit, and then by how little is wrong. */
function distance({ misfit, gaps, needs }: Match): number {
  const faults = misfit === 0 ? 0 : gaps.length + needs.filter((need) => leastMisfit(need) > 0).length;
  return misfit + faults / (faults + 1);
}

/** Empty only if every value that fits all of `inner` fits all of `outer`. Throws `TooIntricate`. */
export function gapsBetween(shapes: Shapes, inner: SchemaNode[], outer: SchemaNode[]): Gap[] {
  return new Containment(shapes).gaps(inner, outer);
}
