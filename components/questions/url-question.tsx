import { ExternalLink, Globe } from 'lucide-react';
import { t } from '../client/locale';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/code-block';
import { Notice } from '../ui/notice';
import { Card, type QuestionOf } from './card';
import { messages } from './messages';
import { useAnswerDraft } from './use-answer-draft';
import { readWebAddress } from './web-address';

export function UrlQuestion({ question }: { question: QuestionOf<'url'> }) {
  const address = readWebAddress(question.url);
  const [opened, setOpened] = useAnswerDraft(question.id, () => false);

  function open() {
    window.open(address?.href, '_blank', 'noopener,noreferrer');
    setOpened(true);
  }

  return (
    <Card
      question={question}
      icon={Globe}
      asks={messages.asksToOpen}
      // The call goes on as soon as it is answered, so the person says when they have finished on that page.
      accept={{ label: messages.finished, primary: opened, disabled: !address }}
      onAccept={(send) => send()}
      before={
        address && (
          <Button variant={opened ? 'secondary' : 'primary'} icon={ExternalLink} onClick={open}>
            {t(messages.openPage)}
          </Button>
        )
      }
    >
      {address && (
        <p className="wrap-anywhere">
          <span className="text-muted">{t(messages.host)}</span> <strong className="font-mono">{address.host}</strong>
        </p>
      )}
      <CodeBlock text={address?.href ?? String(question.url)} />
      {!address && <Notice tone="danger">{t(messages.notWebAddress)}</Notice>}
      {address?.warnings.map((warning) => (
        <Notice key={warning.en} tone="warn">
          {t(warning)}
        </Notice>
      ))}
    </Card>
  );
}
