version: v2
lint:
  use: [STANDARD, COMMENTS]
  # As in Google's API guidelines, a call returns the resource itself, and a streaming call shares
  # the messages of its unary twin.
  except: [RPC_REQUEST_RESPONSE_UNIQUE, RPC_REQUEST_STANDARD_NAME, RPC_RESPONSE_STANDARD_NAME]
breaking:
  use: [FILE]
