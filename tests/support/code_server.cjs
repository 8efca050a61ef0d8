// Serves in this process. code-server's own entry point forks, and gives up if the child takes
// ten seconds to start, as it can on a busy machine.
const [modules, ...words] = process.argv.slice(2);
const { parse, readConfigFile, setDefaults } = require(`${modules}/cli`);
const { runCodeServer } = require(`${modules}/main`);
const { wrapper } = require(`${modules}/wrapper`);

const given = parse(words);
wrapper.preventExit();
readConfigFile(given.config)
  .then((config) => setDefaults(given, config))
  .then(runCodeServer);
