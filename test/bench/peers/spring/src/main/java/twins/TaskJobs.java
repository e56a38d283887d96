package twins;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.*;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** The twins of the jobs on artifacts/tasks.ts. */
record TaskJobs(JobRepository repository, String output) {
  Job tinySteps() {
    AtomicInteger count = new AtomicInteger();
    SimpleJobBuilder job = new SimpleJobBuilder(new JobBuilder("bench", repository));
    for (int index = 1; index < 1000; index++) job.next(step("s" + index, count::incrementAndGet));
    return job.next(step("last", () -> report(count.incrementAndGet()))).build();
  }

  Job split() {
    Flow split = new FlowBuilder<Flow>("split").split(new SimpleAsyncTaskExecutor()).add(spin("a"), spin("b")).build();
    return new JobBuilder("bench", repository).start(split).end().build();
  }

  private Flow spin(String name) {
    return new FlowBuilder<Flow>(name).start(step(name, () -> {
      int state = 1;
      for (int turn = 0; turn < 2_000_000_000; turn++) state = state * 1103515245 + 12345;
      return report(state);
    })).build();
  }

  private Path report(int figure) throws Exception {
    return Files.writeString(Path.of(output), figure + "\n", CREATE, APPEND);
  }

  private Step step(String name, Callable<?> work) {
    return new StepBuilder(name, repository).tasklet((contribution, chunk) -> {
      work.call();
      return RepeatStatus.FINISHED;
    }).build();
  }
}
