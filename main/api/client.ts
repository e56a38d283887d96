import type { HostEvent } from '../../engine/operator/views.ts';
import type { Input, OperationName, Output } from './operations.ts';

/** The API, whatever carries it. */
export interface Client {
  call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>>;
  /** The first event is a snapshot. Gives the function that ends the subscription. */
  subscribe(listener: (event: HostEvent) => void): () => void;
}
