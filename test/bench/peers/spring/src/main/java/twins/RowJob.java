package twins;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.partition.support.SimplePartitioner;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/** One chunk step, or a partitioned one and a step that joins its outputs. peers/spring.mjs lists the parameters. */
record RowJob(JobRepository repository, DataSource database, Properties parameters) {
  Job build() throws IOException {
    int partitions = Integer.parseInt(get("partitions"));
    List<Share> shares = Share.of(Path.of(get("input")), partitions, get("from").equals("multiline-csv"));
    JobBuilder job = new JobBuilder("bench", repository);
    if (shares.size() == 1) return job.start(chunks(shares.get(0), 0)).build();
    return job.start(partitioned(shares)).next(join(shares.size())).build();
  }

  private Step chunks(Share share, int index) {
    String output = outputOf(index);
    String header = index == 0 ? get("columns") : null;
    var step = new StepBuilder("rows", repository)
        .<String[], String[]>chunk(Integer.parseInt(get("interval")))
        .transactionManager(transactions())
        .reader(Readers.of(get("from"), share, get("pattern")))
        .writer(Writers.of(get("to"), output, header));
    if (get("process") != null) step.processor(Processors.of(get("process")));
    if (get("skips") != null) {
      Rejects rejects = new Rejects(output + ".rejects");
      step.faultTolerant().skip(NumberFormatException.class).skipLimit(Integer.MAX_VALUE);
      step.skipListener(rejects).stream(rejects);
    }
    return step.build();
  }

  /** No setting makes H2 sync a commit: WRITE_DELAY=0 only writes it, and its store ignores ACCESS_MODE_DATA=rws. */
  private JdbcTransactionManager transactions() {
    JdbcTransactionManager manager = new JdbcTransactionManager(database);
    if (get("synced") == null) return manager;
    JdbcTemplate sql = new JdbcTemplate(database);
    manager.addListener(new TransactionExecutionListener() {
      @Override
      public void afterCommit(TransactionExecution transaction, Throwable failure) {
        sql.execute("CHECKPOINT SYNC");
      }
    });
    return manager;
  }

  private Step partitioned(List<Share> shares) {
    Step worker = new Step() {
      @Override
      public String getName() {
        return "rows";
      }

      @Override
      public void execute(StepExecution execution) throws JobInterruptedException {
        // SimplePartitioner numbers the names of its partitions.
        int index = Integer.parseInt(execution.getStepName().replaceAll("\\D", ""));
        chunks(shares.get(index), index).execute(execution);
      }
    };
    SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor();
    threads.setConcurrencyLimit(Runtime.getRuntime().availableProcessors());
    return new StepBuilder("shares", repository)
        .partitioner("rows", new SimplePartitioner()).step(worker).gridSize(shares.size()).taskExecutor(threads)
        .build();
  }

  private Step join(int count) {
    return new StepBuilder("join", repository).tasklet((contribution, chunk) -> {
      try (FileChannel joined = FileChannel.open(Path.of(outputOf(0)), APPEND)) {
        for (int index = 1; index < count; index++) {
          Path part = Path.of(outputOf(index));
          try (FileChannel rows = FileChannel.open(part)) {
            for (long done = 0; done < rows.size(); ) done += rows.transferTo(done, rows.size() - done, joined);
          }
          Files.delete(part);
        }
      }
      return RepeatStatus.FINISHED;
    }).build();
  }

  private String outputOf(int index) {
    return get("output") + (index == 0 ? "" : "." + index);
  }

  private String get(String name) {
    return parameters.getProperty(name);
  }
}
