import type { PageContent } from '../html/page.js';
import type { FinderInput } from '../sections/finder.js';

export interface Page extends PageContent {
  finder: FinderInput;
}
