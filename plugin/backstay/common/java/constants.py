"""What client and stack agree on. Every scan imports this module, so it imports nothing."""

# In a dependency snapshot: poms and jars, laid out as in a Maven repository.
REPOSITORY = "java/repository/"
# Jars that a build names by a path outside the tree.
OTHER_JARS = "java/jars/"
# A JSON object: `jdk`, the user's major version; `left_out`, why each jar that the user has was not sent; and `stale`,
# the schemas that are newer than the code that was generated beside them.
MACHINE = "java/machine.json"
JAR_TOO_LARGE = "it is larger than BACKSTAY_MAX_PACKAGE_FILE_BYTES. Raise that on the client and the stack"
# What code is generated from.
SCHEMAS = (".proto", ".g4", ".avsc", ".avdl", ".xsd", ".wsdl", ".thrift", ".jj", ".jjt", ".flex", ".graphqls", ".mdo")
