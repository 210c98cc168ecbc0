// `npm run test:native`
import { developmentBuild, runUnitTests } from './compile.js';

runUnitTests(developmentBuild);
