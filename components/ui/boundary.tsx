import { Component, type ReactNode, Suspense } from 'react';
import { errorInfo } from '@/lib/contract/errors';
import { t } from '../client/locale';
import { Button } from './button';
import { common } from './messages';
import { Notice } from './notice';

interface BoundaryProps {
  /** Shown while the code for the children loads. */
  fallback?: ReactNode;
  children: ReactNode;
}

/** Keeps one part that cannot be drawn, such as a server's odd data, from blanking the page. */
export class Boundary extends Component<BoundaryProps, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: errorInfo(error).message };
  }

  override render() {
    if (this.state.failure === undefined)
      return <Suspense fallback={this.props.fallback}>{this.props.children}</Suspense>;
    const retry = (
      <Button size="sm" onClick={() => this.setState({ failure: undefined })}>
        {t(common.tryAgain)}
      </Button>
    );
    return (
      <Notice tone="danger" title={t(common.drawingFailed)} actions={retry} className="m-3">
        {this.state.failure}
      </Notice>
    );
  }
}
