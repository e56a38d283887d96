package oracle;

import org.springframework.batch.core.step.skip.SkipPolicy;

public class TwoSkips implements SkipPolicy {
  @Override
  public boolean shouldSkip(Throwable error, long skipCount) {
    return error instanceof BadItem && skipCount < 2;
  }
}
