export default class SkipWriter {
  constructor(private context) {}

  onSkipProcessItem(item) {
    return this.context.properties.writer.writeItems([item]);
  }
}
