const supports = (all, supported) =>
  Object.fromEntries(all.map((name) => [name, { supported: supported.includes(name) }]));
const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];

/** An entry of `/v1/models`. With `capabilities: null` it is one of a compatible server, which has no deferred tools. */
export function listedModel(id, { thinking = ['adaptive'], efforts = EFFORTS, images = true, ...fields } = {}) {
  return {
    type: 'model',
    id,
    display_name: id,
    lifecycle: 'active',
    max_input_tokens: 1_000_000,
    max_tokens: 128_000,
    capabilities: {
      thinking: {
        supported: thinking.length > 0,
        types: supports(['adaptive', 'enabled', 'disabled', 'between_tools'], thinking),
      },
      effort: { supported: efforts.length > 0, ...supports(EFFORTS, efforts) },
      image_input: { supported: images },
    },
    ...fields,
  };
}

export const anthropicModels = [
  listedModel('claude-sonnet-5-6', { display_name: 'Claude Sonnet 5.6' }),
  listedModel('claude-opus-5-6', { display_name: 'Claude Opus 5.6' }),
  listedModel('claude-haiku-5-5', { display_name: 'Claude Haiku 5.5', thinking: ['adaptive', 'disabled'] }),
  listedModel('claude-haiku-4-5', {
    display_name: 'Claude Haiku 4.5',
    thinking: ['enabled', 'disabled'],
    efforts: [],
    max_input_tokens: 200_000,
    max_tokens: 64_000,
  }),
];
