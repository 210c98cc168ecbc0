// The development build: dist/, and the addon for this CPU in build/Release.
import { bundle } from './bundle.js';
import { compile, developmentBuild } from './compile.js';

bundle();
compile(developmentBuild);
