# Releases run node-gyp from this directory, because it deletes the build/ beside it every time.
{ 'includes': ['../../binding.gyp'] }
