import { BadItem } from './Faulty.ts';

export default class TwoSkips {
  shouldSkip(error, skipCount) {
    return error instanceof BadItem && skipCount < 2;
  }
}
