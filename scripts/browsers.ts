// Headless browsers for local files, with networking and telemetry off.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, launch } from 'puppeteer-core';

const PROGRAMS = { chromium: ['chromium', 'google-chrome'], firefox: ['firefox-esr', 'firefox'] };
export type BrowserName = keyof typeof PROGRAMS;

const CHROMIUM_ARGUMENTS = [
  '--no-sandbox',
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND',
];

const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'toolkit.telemetry.enabled': false,
  'app.normandy.enabled': false,
  'dom.w3c_touch_events.enabled': 1,
  // Each of these starts processes that a test does not need.
  'dom.ipc.processPrelaunch.enabled': false,
  'browser.newtabpage.enabled': false,
};

/** The program that the variable CHROMIUM or FIREFOX names, or else one on PATH. */
export function findBrowser(name: BrowserName): string | undefined {
  const paths = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((directory) => PROGRAMS[name].map((program) => join(directory, program)));
  return process.env[name.toUpperCase()] ?? paths.find(existsSync);
}

export function launchBrowser(name: BrowserName): Promise<Browser> {
  // A sanitizer that was preloaded for the addon must not reach the browser.
  const { LD_PRELOAD: _, ...env } = process.env;
  const options = { executablePath: findBrowser(name), env, timeout: 100_000 };
  return name === 'firefox'
    ? launch({ ...options, browser: 'firefox', extraPrefsFirefox: FIREFOX_PREFERENCES })
    : launch({ ...options, args: CHROMIUM_ARGUMENTS });
}
