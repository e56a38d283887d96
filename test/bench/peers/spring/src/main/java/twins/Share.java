package twins;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** What one partition reads: a run of whole files, or a range of one. */
record Share(boolean startsAtTop, Resource... files) {
  static List<Share> of(Path input, int count, boolean isMultiline) throws IOException {
    if (input.toString().contains("*")) return runsOfFiles(input, count);
    if (input.toString().endsWith(".gz")) return List.of(new Share(true, new Gzipped(input)));
    if (count == 1) return List.of(new Share(true, new FileSystemResource(input)));
    List<Share> shares = new ArrayList<>();
    try (RandomAccessFile file = new RandomAccessFile(input.toFile(), "r")) {
      long start = 0;
      for (int index = 1; index <= count; index++) {
        long end = recordAfter(file, file.length() * index / count, isMultiline);
        shares.add(new Share(start == 0, new Range(input, start, end)));
        start = end;
      }
    }
    return shares;
  }

  private static List<Share> runsOfFiles(Path pattern, int count) throws IOException {
    Resource[] files = new PathMatchingResourcePatternResolver().getResources("file:" + pattern);
    Arrays.sort(files, (a, b) -> a.getFilename().compareTo(b.getFilename()));
    List<Share> shares = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      shares.add(new Share(true, Arrays.copyOfRange(files, files.length * index / count, files.length * (index + 1) / count)));
    }
    return shares;
  }

  /** In the one input whose cells hold line breaks, only records start with a digit. */
  private static long recordAfter(RandomAccessFile file, long offset, boolean isMultiline) throws IOException {
    file.seek(offset);
    for (int before = 0, at; (at = file.read()) >= 0; before = at) {
      if (before == '\n' && (!isMultiline || Character.isDigit(at))) return file.getFilePointer() - 1;
    }
    return file.length();
  }

  private static class Gzipped extends FileSystemResource {
    Gzipped(Path file) {
      super(file);
    }

    @Override
    public InputStream getInputStream() throws IOException {
      return new GZIPInputStream(super.getInputStream(), 1 << 16);
    }
  }

  private static class Range extends FileSystemResource {
    private final long start;
    private final long end;

    Range(Path file, long start, long end) {
      super(file);
      this.start = start;
      this.end = end;
    }

    @Override
    public InputStream getInputStream() throws IOException {
      InputStream whole = super.getInputStream();
      whole.skipNBytes(start);
      return new FilterInputStream(whole) {
        private long left = end - start;

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          int count = left == 0 ? -1 : in.read(bytes, offset, (int) Math.min(length, left));
          left -= Math.max(count, 0);
          return count;
        }
      };
    }
  }
}
