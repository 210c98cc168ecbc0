const jobs = require('./jobs.cjs');

jobs(require('exemplars'), require('exemplars/io')).then((answers) => {
  console.log(JSON.stringify(answers));
});
