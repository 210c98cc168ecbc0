# prebuildify drives node-gyp, so this hands the work to cmake-js: CMakeLists.txt stays the only list
# of sources and flags. `"gypfile": false` in package.json keeps npm from running it on install.
{
  'targets': [{
    'target_name': 'addon',
    'type': 'none',
    'actions': [{
      'action_name': 'cmake_js',
      'inputs': ['scripts/prebuildify/action.ts'],
      'outputs': ['<(INTERMEDIATE_DIR)/never-written'],
      'action': ['node', '--import', 'tsx', '<@(_inputs)', '<(PRODUCT_DIR)'],
    }],
  }],
}
