import { consult, type Question } from '../artifacts/spring/consulting.ts';

// The process that asks a user's validator or incrementer one question. Its host ends it once it has the answer.

process.on('disconnect', () => process.exit());
process.once('message', async (question: Question) => process.send!(await consult(question)));
