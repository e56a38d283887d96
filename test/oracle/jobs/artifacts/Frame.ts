export default class Frame {
  header = null;

  constructor(private context) {}

  handleLine(line) {
    this.header = line;
  }

  writeHeader(writer) {
    writer.write(`from ${this.header}`);
  }

  writeFooter(writer) {
    writer.write(`rows ${this.context.step.metrics.write}`);
  }
}
