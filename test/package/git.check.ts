import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { root } from '../../scripts/run.js';
import { expectedAnswers, Project, userEnvironment } from './project.js';

it('installs the last commit from a git URL, and runs every way', () => {
  const project = new Project(userEnvironment);
  project.run('npm', ['install', '--prefer-offline', `git+${pathToFileURL(root)}`]);
  expect(project.json('node', ['import.mjs'])).toEqual(expectedAnswers);
  expect(project.json('node', ['require.cjs'])).toEqual(expectedAnswers);
  project.expectCommandsToWork();
});
