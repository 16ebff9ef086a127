import type { Question } from '@/lib/contract/questions';
import { Boundary } from '../ui/boundary';
import { FormQuestion } from './form-question';
import { SamplingQuestion } from './sampling-question';
import { UrlQuestion } from './url-question';

export function QuestionCard({ question }: { question: Question }) {
  return (
    <Boundary>
      {question.kind === 'form' && <FormQuestion question={question} />}
      {question.kind === 'url' && <UrlQuestion question={question} />}
      {question.kind === 'sampling' && <SamplingQuestion question={question} />}
    </Boundary>
  );
}
