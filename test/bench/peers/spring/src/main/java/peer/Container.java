package peer;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.h2.jdbcx.JdbcConnectionPool;
import org.springframework.batch.core.converter.DefaultJobParametersConverter;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.context.support.GenericXmlApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** The beans of repository.xml, over an H2 file in the given folder. Load any others, then refresh it. */
public final class Container extends GenericXmlApplicationContext {
  private final JdbcConnectionPool database;

  public Container(String folder) {
    Path file = Path.of(folder, "batch").toAbsolutePath();
    boolean isNew = !Files.exists(Path.of(file + ".mv.db"));
    database = JdbcConnectionPool.create("jdbc:h2:file:" + file, "sa", "");
    database.setMaxConnections(10 + 2 * Runtime.getRuntime().availableProcessors());
    ClassPathResource schema = new ClassPathResource("org/springframework/batch/core/schema-h2.sql");
    if (isNew) new ResourceDatabasePopulator(schema).execute(database);
    getBeanFactory().registerSingleton("dataSource", database);
    load(new ClassPathResource("repository.xml"));
  }

  /** The words after the folder and the job are parameters, as name=value. */
  public static Properties parametersIn(String[] args) {
    Properties parameters = new Properties();
    for (String given : List.of(args).subList(2, args.length)) {
      String[] pair = given.split("=", 2);
      parameters.setProperty(pair[0], pair[1]);
    }
    return parameters;
  }

  public JobExecution start(Job job, Properties parameters) throws Exception {
    JobOperator operator = getBean("jobOperator", JobOperator.class);
    return operator.start(job, new DefaultJobParametersConverter().getJobParameters(parameters));
  }

  @Override
  public void close() {
    super.close();
    database.dispose();
  }
}
