import { FlaskConical } from 'lucide-react';
import { t } from '../client/locale';
import { messages } from '../tests/messages';
import { saveAsTest } from '../tests/save-as-test';
import { Button } from '../ui/button';

export function SaveAsTestButton({ chatId }: { chatId: string }) {
  return (
    <Button
      size="sm"
      variant="ghost"
      icon={FlaskConical}
      title={t(messages.saveAsTest)}
      onClick={({ detail }) => detail < 2 && saveAsTest('tests/saveChat', chatId)}
    >
      <span className="@max-xl:sr-only">{t(messages.saveAsTest)}</span>
    </Button>
  );
}
