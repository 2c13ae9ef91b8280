name: Hello
limits:
  time_limit: 1
