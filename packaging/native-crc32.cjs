// Stands in the bundles for yazl's `buffer-crc32`, which is JavaScript and took a sixth of writing a workbook.
exports.unsigned = require('node:zlib').crc32;
